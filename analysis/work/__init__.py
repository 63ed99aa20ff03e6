"""Playing games on threads or a cluster, and keeping what was played."""
