"""What a member can do with their own account, whether by mail, on the web or by API."""
