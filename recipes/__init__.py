"""How each starter model is made, through the commands of the product."""
