"""The code that runs in the candidate's process, which never holds the answers."""
