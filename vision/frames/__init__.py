"""Makes the frames that people label: fits pictures, tells how alike they are, picks useful ones."""
