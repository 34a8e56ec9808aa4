"""Claude Code's hooks: `setup/` puts them in its settings, and the modules here answer them.

One hook runs on every prompt. So these modules import the rest of the program only inside the function that needs it.
"""
