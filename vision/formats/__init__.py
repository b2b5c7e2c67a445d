"""Label files of other tools and of public sets. `table` lists the formats; each has one module."""
