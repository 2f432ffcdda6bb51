### Spanish. Written by a language model, and not checked by a native speaker.
### en.ftl documents the messages.

## Actions

depart = { $compass ->
   *[north] diríjase al norte
    [northeast] diríjase al noreste
    [east] diríjase al este
    [southeast] diríjase al sureste
    [south] diríjase al sur
    [southwest] diríjase al suroeste
    [west] diríjase al oeste
    [northwest] diríjase al noroeste
}
turn = { $direction ->
   *[straight] siga recto
    [slight-right] gire levemente a la derecha
    [right] gire a la derecha
    [sharp-right] haga un giro cerrado a la derecha
    [uturn] cambie de sentido
    [sharp-left] haga un giro cerrado a la izquierda
    [left] gire a la izquierda
    [slight-left] gire levemente a la izquierda
}
end-of-road = al final de la vía, { $action }
new-name = continúe
change-mode = { $travel ->
    [cycling] continúe en bicicleta
    [walking] continúe a pie
   *[other] continúe
}
fork = { $side ->
    [left] en la bifurcación, manténgase a la izquierda
    [right] en la bifurcación, manténgase a la derecha
   *[none] en la bifurcación, siga recto
}
merge = { $side ->
    [left] incorpórese a la izquierda
    [right] incorpórese a la derecha
   *[none] incorpórese
}
on-ramp = { $side ->
    [left] tome el acceso de la izquierda
    [right] tome el acceso de la derecha
   *[none] tome el acceso
}
off-ramp = { $side ->
    [left] tome la salida de la izquierda
    [right] tome la salida de la derecha
   *[none] tome la salida
}
off-ramp-numbered = { $side ->
    [left] tome la salida { $number } a la izquierda
    [right] tome la salida { $number } a la derecha
   *[none] tome la salida { $number }
}
board = { $travel ->
    [train] tome el tren
   *[ferry] tome el ferri
}
alight = { $travel ->
    [train] baje del tren y { $action }
   *[ferry] baje del ferri y { $action }
}
arrive = { $side ->
    [left] llegada a la izquierda
    [right] llegada a la derecha
   *[none] llegada
}

## Roundabouts

ordinal = { $exit ->
    [1] primera
    [2] segunda
    [3] tercera
    [4] cuarta
    [5] quinta
    [6] sexta
   *[other] { $exit }.ª
}
roundabout = en la rotonda, tome la { $ordinal } salida
roundabout-named = en la rotonda { $name }, tome la { $ordinal } salida
roundabout-titled = en { $name }, tome la { $ordinal } salida
enter-roundabout = entre en la rotonda
leave-roundabout = salga de la rotonda

## Clauses that extend an action

onto = { $action } por { $road }
on = { $action } por { $road }
along = { $action } por { $road }
stay-on = { $action } para seguir por { $road }
named = { $action } { $road }
towards = { $action } hacia { $destinations }
pushing = { $action }, empujando la bicicleta
riding = { $action }, de nuevo en bicicleta

## Voice

in-distance = en { $distance }, { $action }
continue-for = continúe durante { $distance }
then = { $action }; después, { $next }
approach = { $goal ->
    [stop] llegará a su parada
   *[destination] llegará a su destino
}
arrived = { $goal ->
    [stop] ha llegado a su parada
   *[destination] ha llegado a su destino
}
on-side = { $side ->
    [left] { $action }, a la izquierda
    [right] { $action }, a la derecha
   *[none] { $action }
}

## Distances

decimal-separator = ,
metres = { $number } metros
kilometres = { $count ->
    [one] { $number } kilómetro
   *[other] { $number } kilómetros
}
feet = { $number } pies
miles = { $count ->
    [one] { $number } milla
   *[other] { $number } millas
}
