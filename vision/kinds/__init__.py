"""The kinds of model: what each takes to train, and how it is loaded and scored."""
