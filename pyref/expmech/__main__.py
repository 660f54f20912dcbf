"""`python -m expmech`, and the program `expmech`."""

import gc


def run() -> None:
    """Run the command line, in a process of its own.

    All that the imports make lives until the end. Looking for garbage in it, as they go and again
    at the exit, would take a tenth of a short command's time.
    """
    gc.disable()
    from .cli import main

    gc.freeze()
    gc.enable()
    main()


if __name__ == "__main__":
    run()
