"""What workers share: queueing tasks, leases, row locks and the health check."""
