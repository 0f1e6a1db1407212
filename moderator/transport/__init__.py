"""How mail travels: reply addresses, DNS, OAuth and the mailbox account. No database."""
