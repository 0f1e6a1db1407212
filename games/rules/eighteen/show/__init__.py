"""What players see: views, prompts, menus, charts and pictures."""
