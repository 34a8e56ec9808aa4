"""When two spellings, or two sentences, are the same."""
