"""From marks to what people read: pages, tables, and the terminal's last lines."""
