### German. Written by a language model, and not checked by a native speaker.
### en.ftl documents the messages.

## Actions

depart = { $compass ->
   *[north] Richtung Norden starten
    [northeast] Richtung Nordosten starten
    [east] Richtung Osten starten
    [southeast] Richtung Südosten starten
    [south] Richtung Süden starten
    [southwest] Richtung Südwesten starten
    [west] Richtung Westen starten
    [northwest] Richtung Nordwesten starten
}
turn = { $direction ->
   *[straight] geradeaus weiter
    [slight-right] leicht rechts abbiegen
    [right] rechts abbiegen
    [sharp-right] scharf rechts abbiegen
    [uturn] wenden
    [sharp-left] scharf links abbiegen
    [left] links abbiegen
    [slight-left] leicht links abbiegen
}
end-of-road = am Ende der Straße { $action }
new-name = weiter
change-mode = { $travel ->
    [cycling] mit dem Rad weiter
    [walking] zu Fuß weiter
   *[other] weiter
}
fork = { $side ->
    [left] an der Gabelung links halten
    [right] an der Gabelung rechts halten
   *[none] an der Gabelung geradeaus weiter
}
merge = { $side ->
    [left] links einfädeln
    [right] rechts einfädeln
   *[none] einfädeln
}
on-ramp = { $side ->
    [left] links die Auffahrt nehmen
    [right] rechts die Auffahrt nehmen
   *[none] die Auffahrt nehmen
}
off-ramp = { $side ->
    [left] links die Ausfahrt nehmen
    [right] rechts die Ausfahrt nehmen
   *[none] die Ausfahrt nehmen
}
off-ramp-numbered = { $side ->
    [left] links die Ausfahrt { $number } nehmen
    [right] rechts die Ausfahrt { $number } nehmen
   *[none] die Ausfahrt { $number } nehmen
}
board = { $travel ->
    [train] den Zug nehmen
   *[ferry] die Fähre nehmen
}
alight = { $travel ->
    [train] den Zug verlassen und { $action }
   *[ferry] die Fähre verlassen und { $action }
}
arrive = { $side ->
    [left] Ankunft auf der linken Seite
    [right] Ankunft auf der rechten Seite
   *[none] Ankunft
}

## Roundabouts

ordinal = { $exit ->
    [1] erste
    [2] zweite
    [3] dritte
    [4] vierte
    [5] fünfte
    [6] sechste
   *[other] { $exit }.
}
roundabout = im Kreisverkehr die { $ordinal } Ausfahrt nehmen
roundabout-named = im Kreisverkehr { $name } die { $ordinal } Ausfahrt nehmen
roundabout-titled = bei { $name } die { $ordinal } Ausfahrt nehmen
enter-roundabout = in den Kreisverkehr einfahren
leave-roundabout = den Kreisverkehr verlassen

## Clauses that extend an action

onto = { $action } auf { $road }
on = { $action } auf { $road }
along = { $action } auf { $road }
stay-on = { $action }, um auf { $road } zu bleiben
named = { $action }: { $road }
towards = { $action } Richtung { $destinations }
pushing = { $action } und das Rad schieben
riding = { $action } und wieder aufsteigen

## Voice

in-distance = in { $distance } { $action }
continue-for = dem Straßenverlauf folgen, nächste Anweisung in { $distance }
then = { $action }, dann { $next }
approach = { $goal ->
    [stop] erreichen Sie Ihr Zwischenziel
   *[destination] erreichen Sie Ihr Ziel
}
arrived = { $goal ->
    [stop] Zwischenziel erreicht
   *[destination] Ziel erreicht
}
on-side = { $side ->
    [left] { $action }, auf der linken Seite
    [right] { $action }, auf der rechten Seite
   *[none] { $action }
}

## Distances

decimal-separator = ,
metres = { $number } Metern
kilometres = { $count ->
    [one] einem Kilometer
   *[other] { $number } Kilometern
}
feet = { $number } Fuß
miles = { $count ->
    [one] einer Meile
   *[other] { $number } Meilen
}
