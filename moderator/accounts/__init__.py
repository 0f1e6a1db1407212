"""What a member can do with their own account, by whichever door."""
