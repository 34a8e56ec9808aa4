"""The pipeline, and what it works out beside the fates: ranks, consequences and traces."""
