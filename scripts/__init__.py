"""Commands that write the generated pages in reports/ and docs/."""
