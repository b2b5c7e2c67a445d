"""Analysis in two stages: perceive (costly, stored) and interpret (cheap, repeatable)."""
