"""How a candidate is constructed and fitted: which argument is given what."""
