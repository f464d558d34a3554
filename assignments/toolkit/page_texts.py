"""All that the puzzle's page says, in one table for each language."""

TEXTS = {
    "en": {
        "title": "Cell Tower",
        "numbered_title": "Cell Tower {seed}",
        "credit": "Cell Tower is a game by Andrew Taylor",
        "numbered_credit": "Cell Tower is a game by Andrew Taylor · Seed {seed}",
        "rules": "Divide the board into regions of {min} to {max} cells, joined along their sides. "
        "Each region, read row by row from left to right, spells a word. "
        "The small board hides WORD and GAMES.",
        "example": "wog ram des",
        "example_name": "A small board with two regions",
        "touch": "Tap cells or drag across them, then press Keep. Tap a region to take it apart.",
        "keys": "Tab leads to the board. Arrow keys move, and with Shift they select. "
        "Space selects a cell or takes a region apart. "
        "Enter keeps, Esc clears, U undoes, and H gives a hint.",
        "no_script": "To play, open this file in a browser with JavaScript.",
        "board": "Board",
        "solution": "Solution",
        # Buttons
        "keep": "Keep",
        "clear": "Clear",
        "undo": "Undo",
        "hint": "Hint",
        "help": "Help",
        "restart": "Start again",
        "print": "Print",
        "show_solution": "Show solution",
        "hide_solution": "Hide solution",
        # The names of cells
        "free_cell": "{letter}, row {row}, column {column}",
        "hinted_cell": "{letter}, row {row}, column {column}, a word starts here",
        "kept_cell": "{letter}, row {row}, column {column}, in {word}",
        # Messages
        "welcome": "Join {min} to {max} cells that spell a word, read row by row. Then press Keep.",
        "resumed": "Your game is as you left it.",
        "selected": "Your selection spells {word}.",
        "nothing_selected": "No cell is selected.",
        "too_small": "{word} is too short. A region needs at least {min} cells.",
        "too_big": "{word} is too long. A region has at most {max} cells.",
        "not_connected": "These cells are not connected. They must join along their sides.",
        "kept": "You kept {word}. Free cells: {free}.",
        "taken_apart": "You took {word} apart.",
        "undone": "Your last move is undone.",
        "nothing_to_undo": "There is nothing to undo.",
        "restarted": "The board is empty again. Undo brings your regions back.",
        "hint_wrong": "The region {word} is not in the solution, so it was taken apart.",
        "hint_start": "A word of {size} letters starts at the {letter} "
        "in row {row}, column {column}.",
        "hint_word": "The word is {word}.",
        "full": "The board is full, but not every region is right. A hint finds a wrong one.",
        "solved": "Solved! You found every word.",
        "revealed": "This is the solution. Print now includes it. Your own game is kept.",
    },
    "de": {
        "title": "Cell Tower",
        "numbered_title": "Cell Tower {seed}",
        "credit": "Cell Tower ist ein Spiel von Andrew Taylor",
        "numbered_credit": "Cell Tower ist ein Spiel von Andrew Taylor · Seed {seed}",
        "rules": "Teile das Spielfeld in Regionen aus {min} bis {max} Zellen, die über ihre Seiten "
        "zusammenhängen. Jede Region ergibt ein Wort, wenn du sie Zeile für Zeile von links nach "
        "rechts liest. Im kleinen Feld stecken WORT und SPIEL.",
        "example": "wos rpi tel",
        "example_name": "Ein kleines Feld mit zwei Regionen",
        "touch": "Tippe Zellen an oder ziehe darüber, und drücke dann «Behalten». "
        "Tippe eine Region an, um sie aufzulösen.",
        "keys": "Tab führt zum Spielfeld. "
        "Mit den Pfeiltasten bewegst du dich, mit Shift wählst du dabei aus. Die Leertaste "
        "wählt eine Zelle oder löst eine Region auf. Enter behält, Esc leert die Auswahl, "
        "U geht einen Zug zurück, und H gibt einen Tipp.",
        "no_script": "Öffne diese Datei zum Spielen in einem Browser mit JavaScript.",
        "board": "Spielfeld",
        "solution": "Lösung",
        # Buttons
        "keep": "Behalten",
        "clear": "Leeren",
        "undo": "Zurück",
        "hint": "Tipp",
        "help": "Hilfe",
        "restart": "Neu anfangen",
        "print": "Drucken",
        "show_solution": "Lösung zeigen",
        "hide_solution": "Lösung verbergen",
        # The names of cells
        "free_cell": "{letter}, Zeile {row}, Spalte {column}",
        "hinted_cell": "{letter}, Zeile {row}, Spalte {column}, hier beginnt ein Wort",
        "kept_cell": "{letter}, Zeile {row}, Spalte {column}, in {word}",
        # Messages
        "welcome": "Verbinde {min} bis {max} Zellen, die Zeile für Zeile ein Wort ergeben. "
        "Drücke dann «Behalten».",
        "resumed": "Dein Spiel ist so, wie du es verlassen hast.",
        "selected": "Deine Auswahl ergibt {word}.",
        "nothing_selected": "Keine Zelle ist ausgewählt.",
        "too_small": "{word} ist zu kurz. Eine Region braucht mindestens {min} Zellen.",
        "too_big": "{word} ist zu lang. Eine Region hat höchstens {max} Zellen.",
        "not_connected": "Diese Zellen hängen nicht zusammen. "
        "Sie müssen sich an den Seiten berühren.",
        "kept": "Du hast {word} behalten. Freie Zellen: {free}.",
        "taken_apart": "Du hast {word} aufgelöst.",
        "undone": "Dein letzter Zug ist zurückgenommen.",
        "nothing_to_undo": "Es gibt keinen Zug, den du zurücknehmen kannst.",
        "restarted": "Das Feld ist wieder leer. Mit «Zurück» holst du deine Regionen wieder.",
        "hint_wrong": "Die Region {word} gehört nicht zur Lösung und wurde aufgelöst.",
        "hint_start": "Ein Wort mit {size} Buchstaben beginnt beim {letter} "
        "in Zeile {row}, Spalte {column}.",
        "hint_word": "Das Wort heisst {word}.",
        "full": "Das Feld ist voll, aber nicht jede Region stimmt. Ein Tipp findet eine falsche.",
        "solved": "Gelöst! Du hast alle Wörter gefunden.",
        "revealed": "Das ist die Lösung. Sie wird jetzt mitgedruckt. Dein Spiel bleibt erhalten.",
    },
}
