"""What the server knows of an open design. Every tab that shows the design shares it."""
