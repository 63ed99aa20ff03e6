"""The one compiled game that plays every rules file. All that tells two such games apart is data in the design."""
