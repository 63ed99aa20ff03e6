"""The experiments behind a balance report."""
