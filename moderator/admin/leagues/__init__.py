"""The panel's pages for leagues, added with `site.page`, `site.add_section` and `site.watch`."""
