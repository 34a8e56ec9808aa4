"""What our outputs share: formats, pages, tables, phrases and templates."""
