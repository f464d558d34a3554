"""What is said of code that failed, by `CellRun.error`. Under "error" stands any other."""

from ..language import translatable

ANSWER_CELL = {
    "timeout": translatable(
        "Your answer cell did not finish in time, and was stopped. Is there an endless loop?"
    ),
    "died": translatable(
        "Your answer cell made the kernel die. Look for a call that ends the program."
    ),
    "SystemExit": translatable(
        "Your answer cell tried to exit the program. Use `return` to leave a function."
    ),
    "MemoryError": translatable(
        "Your answer cell used too much memory, and was stopped. Does a list keep growing?"
    ),
    "disk": translatable("Your answer cell wrote too much to the disk, and was stopped."),
    "StdinNotImplementedError": translatable(
        "Your answer cell waited for input(), but nobody types while it is graded."
    ),
    "not run": translatable(
        "Your answer cell did not run, since too many cells before it had to be stopped."
    ),
    "error": translatable("Your answer cell stopped with {error}"),
}
CHECK = {
    "timeout": translatable(
        "The check did not finish in time, and was stopped. Is there an endless loop?"
    ),
    "died": translatable("The check made the kernel die. Look for a call that ends the program."),
    "SystemExit": translatable(
        "The check tried to exit the program. Use `return` to leave a function."
    ),
    "MemoryError": translatable(
        "The check used too much memory, and was stopped. Does a list keep growing?"
    ),
    "disk": translatable("The check wrote too much to the disk, and was stopped."),
    "StdinNotImplementedError": translatable(
        "The check waited for input(), but nobody types while it is graded."
    ),
    "not run": translatable(
        "The check did not run, since too many cells before it had to be stopped."
    ),
    "hidden": translatable(
        "The check passed, but a further test of your teacher's did not. Try more unusual cases."
    ),
    "error": translatable("The check stopped with {error}"),
}
OTHER_CELL = {
    "timeout": translatable(
        "The cell that begins {start} did not finish in time, and was stopped. "
        "Is there an endless loop?"
    ),
    "died": translatable(
        "The cell that begins {start} made the kernel die. Look for a call that ends the program."
    ),
    "SystemExit": translatable(
        "The cell that begins {start} tried to exit the program. Use `return` to leave a function."
    ),
    "MemoryError": translatable(
        "The cell that begins {start} used too much memory, and was stopped. "
        "Does a list keep growing?"
    ),
    "disk": translatable(
        "The cell that begins {start} wrote too much to the disk, and was stopped."
    ),
    "error": translatable("The cell that begins {start} stopped with {error}"),
}
LEFT_OUT = {
    "timeout": translatable("The line `{line}` was left out, since it did not finish in time."),
    "died": translatable("The line `{line}` was left out, since it made the kernel die."),
    "SystemExit": translatable("The line `{line}` was left out, since it ends the program."),
    "MemoryError": translatable("The line `{line}` was left out, since it used too much memory."),
    "disk": translatable("The line `{line}` was left out, since it wrote too much to the disk."),
    "StdinNotImplementedError": translatable(
        "The line `{line}` was left out, since it waits for input()."
    ),
    "not run": translatable(
        "The line `{line}` was left out, since too much before it had to be stopped."
    ),
    "error": translatable("The line `{line}` was left out, since it stopped with {error}."),
}
