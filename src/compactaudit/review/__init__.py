"""A review: points picked by a model that the user chooses, each checked against the transcript."""
