### French. Written by a language model, and not checked by a native speaker.
### en.ftl documents the messages.

## Actions

depart = { $compass ->
   *[north] partez vers le nord
    [northeast] partez vers le nord-est
    [east] partez vers l’est
    [southeast] partez vers le sud-est
    [south] partez vers le sud
    [southwest] partez vers le sud-ouest
    [west] partez vers l’ouest
    [northwest] partez vers le nord-ouest
}
turn = { $direction ->
   *[straight] continuez tout droit
    [slight-right] tournez légèrement à droite
    [right] tournez à droite
    [sharp-right] tournez franchement à droite
    [uturn] faites demi-tour
    [sharp-left] tournez franchement à gauche
    [left] tournez à gauche
    [slight-left] tournez légèrement à gauche
}
end-of-road = au bout de la route, { $action }
new-name = continuez
change-mode = { $travel ->
    [cycling] continuez à vélo
    [walking] continuez à pied
   *[other] continuez
}
fork = { $side ->
    [left] à l’embranchement, serrez à gauche
    [right] à l’embranchement, serrez à droite
   *[none] à l’embranchement, continuez tout droit
}
merge = { $side ->
    [left] insérez-vous à gauche
    [right] insérez-vous à droite
   *[none] insérez-vous
}
on-ramp = { $side ->
    [left] prenez la bretelle à gauche
    [right] prenez la bretelle à droite
   *[none] prenez la bretelle
}
off-ramp = { $side ->
    [left] prenez la sortie à gauche
    [right] prenez la sortie à droite
   *[none] prenez la sortie
}
off-ramp-numbered = { $side ->
    [left] prenez la sortie { $number } à gauche
    [right] prenez la sortie { $number } à droite
   *[none] prenez la sortie { $number }
}
board = { $travel ->
    [train] prenez le train
   *[ferry] prenez le ferry
}
alight = { $travel ->
    [train] quittez le train et { $action }
   *[ferry] quittez le ferry et { $action }
}
arrive = { $side ->
    [left] arrivée sur la gauche
    [right] arrivée sur la droite
   *[none] arrivée
}

## Roundabouts

ordinal = { $exit ->
    [1] première
    [2] deuxième
    [3] troisième
    [4] quatrième
    [5] cinquième
    [6] sixième
   *[other] { $exit }e
}
roundabout = au rond-point, prenez la { $ordinal } sortie
roundabout-named = au rond-point { $name }, prenez la { $ordinal } sortie
roundabout-titled = { $name } : prenez la { $ordinal } sortie
enter-roundabout = entrez dans le rond-point
leave-roundabout = quittez le rond-point

## Clauses that extend an action

onto = { $action } sur { $road }
on = { $action } sur { $road }
along = { $action } sur { $road }
stay-on = { $action } pour rester sur { $road }
named = { $action } { $road }
towards = { $action }, direction { $destinations }
pushing = { $action }, en poussant le vélo
riding = { $action }, de nouveau en selle

## Voice

in-distance = dans { $distance }, { $action }
continue-for = continuez sur { $distance }
then = { $action }, puis { $next }
approach = { $goal ->
    [stop] vous arriverez à votre étape
   *[destination] vous arriverez à destination
}
arrived = { $goal ->
    [stop] vous êtes arrivé à votre étape
   *[destination] vous êtes arrivé à destination
}
on-side = { $side ->
    [left] { $action }, sur la gauche
    [right] { $action }, sur la droite
   *[none] { $action }
}

## Distances

decimal-separator = ,
metres = { $number } mètres
kilometres = { $count ->
    [one] { $number } kilomètre
   *[other] { $number } kilomètres
}
feet = { $number } pieds
miles = { $count ->
    [one] { $number } mile
   *[other] { $number } miles
}
