"""Playing the games that a command asks for, on threads or a cluster."""
