"""Plain text: masking, Markdown, sentences, words and paths. Nothing here knows of conversations."""
