"""`python -m reportgen`, for when the scripts folder is not on PATH."""

from reportgen.cli import main

if __name__ == "__main__":
    main()
