"""The process that reads designs and plays games, and that the server can kill."""
