### Italian. Written by a language model, and not checked by a native speaker.
### en.ftl documents the messages.

## Actions

depart = { $compass ->
   *[north] procedi verso nord
    [northeast] procedi verso nord-est
    [east] procedi verso est
    [southeast] procedi verso sud-est
    [south] procedi verso sud
    [southwest] procedi verso sud-ovest
    [west] procedi verso ovest
    [northwest] procedi verso nord-ovest
}
turn = { $direction ->
   *[straight] prosegui dritto
    [slight-right] svolta leggermente a destra
    [right] svolta a destra
    [sharp-right] fai una svolta stretta a destra
    [uturn] fai inversione a U
    [sharp-left] fai una svolta stretta a sinistra
    [left] svolta a sinistra
    [slight-left] svolta leggermente a sinistra
}
end-of-road = alla fine della strada, { $action }
new-name = continua
change-mode = { $travel ->
    [cycling] continua in bici
    [walking] continua a piedi
   *[other] continua
}
fork = { $side ->
    [left] al bivio, mantieni la sinistra
    [right] al bivio, mantieni la destra
   *[none] al bivio, prosegui dritto
}
merge = { $side ->
    [left] immettiti a sinistra
    [right] immettiti a destra
   *[none] immettiti
}
on-ramp = { $side ->
    [left] prendi la rampa a sinistra
    [right] prendi la rampa a destra
   *[none] prendi la rampa
}
off-ramp = { $side ->
    [left] prendi l’uscita a sinistra
    [right] prendi l’uscita a destra
   *[none] prendi l’uscita
}
off-ramp-numbered = { $side ->
    [left] prendi l’uscita { $number } a sinistra
    [right] prendi l’uscita { $number } a destra
   *[none] prendi l’uscita { $number }
}
board = { $travel ->
    [train] prendi il treno
   *[ferry] prendi il traghetto
}
alight = { $travel ->
    [train] scendi dal treno e { $action }
   *[ferry] scendi dal traghetto e { $action }
}
arrive = { $side ->
    [left] arrivo sulla sinistra
    [right] arrivo sulla destra
   *[none] arrivo
}

## Roundabouts

ordinal = { $exit ->
    [1] prima
    [2] seconda
    [3] terza
    [4] quarta
    [5] quinta
    [6] sesta
   *[other] { $exit }ª
}
roundabout = alla rotonda, prendi la { $ordinal } uscita
roundabout-named = alla rotonda { $name }, prendi la { $ordinal } uscita
roundabout-titled = in { $name }, prendi la { $ordinal } uscita
enter-roundabout = entra nella rotonda
leave-roundabout = esci dalla rotonda

## Clauses that extend an action

onto = { $action } su { $road }
on = { $action } su { $road }
along = { $action } su { $road }
stay-on = { $action } per rimanere su { $road }
named = { $action } { $road }
towards = { $action } in direzione { $destinations }
pushing = { $action }, con la bici a mano
riding = { $action }, di nuovo in sella

## Voice

in-distance = tra { $distance }, { $action }
continue-for = continua per { $distance }
then = { $action }, poi { $next }
approach = { $goal ->
    [stop] arriverai alla tappa
   *[destination] arriverai a destinazione
}
arrived = { $goal ->
    [stop] hai raggiunto la tappa
   *[destination] sei a destinazione
}
on-side = { $side ->
    [left] { $action }, sulla sinistra
    [right] { $action }, sulla destra
   *[none] { $action }
}

## Distances

decimal-separator = ,
metres = { $number } metri
kilometres = { $count ->
    [one] un chilometro
   *[other] { $number } chilometri
}
feet = { $number } piedi
miles = { $count ->
    [one] un miglio
   *[other] { $number } miglia
}
