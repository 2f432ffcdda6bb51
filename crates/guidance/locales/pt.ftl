### Portuguese. Written by a language model, and not checked by a native speaker.
### en.ftl documents the messages.

## Actions

depart = { $compass ->
   *[north] siga para norte
    [northeast] siga para nordeste
    [east] siga para leste
    [southeast] siga para sudeste
    [south] siga para sul
    [southwest] siga para sudoeste
    [west] siga para oeste
    [northwest] siga para noroeste
}
turn = { $direction ->
   *[straight] siga em frente
    [slight-right] vire ligeiramente à direita
    [right] vire à direita
    [sharp-right] vire acentuadamente à direita
    [uturn] faça inversão de marcha
    [sharp-left] vire acentuadamente à esquerda
    [left] vire à esquerda
    [slight-left] vire ligeiramente à esquerda
}
end-of-road = no fim da rua, { $action }
new-name = continue
change-mode = { $travel ->
    [cycling] continue de bicicleta
    [walking] continue a pé
   *[other] continue
}
fork = { $side ->
    [left] na bifurcação, mantenha-se à esquerda
    [right] na bifurcação, mantenha-se à direita
   *[none] na bifurcação, siga em frente
}
merge = { $side ->
    [left] entre na via à esquerda
    [right] entre na via à direita
   *[none] entre na via
}
on-ramp = { $side ->
    [left] siga pelo acesso à esquerda
    [right] siga pelo acesso à direita
   *[none] siga pelo acesso
}
off-ramp = { $side ->
    [left] siga pela saída à esquerda
    [right] siga pela saída à direita
   *[none] siga pela saída
}
off-ramp-numbered = { $side ->
    [left] siga pela saída { $number } à esquerda
    [right] siga pela saída { $number } à direita
   *[none] siga pela saída { $number }
}
board = { $travel ->
    [train] embarque no comboio
   *[ferry] embarque no ferry
}
alight = { $travel ->
    [train] saia do comboio e { $action }
   *[ferry] saia do ferry e { $action }
}
arrive = { $side ->
    [left] chegada à esquerda
    [right] chegada à direita
   *[none] chegada
}

## Roundabouts

ordinal = { $exit ->
    [1] primeira
    [2] segunda
    [3] terceira
    [4] quarta
    [5] quinta
    [6] sexta
   *[other] { $exit }.ª
}
roundabout = na rotunda, siga pela { $ordinal } saída
roundabout-named = na rotunda { $name }, siga pela { $ordinal } saída
roundabout-titled = em { $name }, siga pela { $ordinal } saída
enter-roundabout = entre na rotunda
leave-roundabout = saia da rotunda

## Clauses that extend an action

onto = { $action } para { $road }
on = { $action } por { $road }
along = { $action } por { $road }
stay-on = { $action } para continuar em { $road }
named = { $action } { $road }
towards = { $action } em direção a { $destinations }
pushing = { $action }, com a bicicleta pela mão
riding = { $action }, de novo a pedalar

## Voice

in-distance = dentro de { $distance }, { $action }
continue-for = continue por { $distance }
then = { $action }; depois, { $next }
approach = { $goal ->
    [stop] chegará à sua paragem
   *[destination] chegará ao seu destino
}
arrived = { $goal ->
    [stop] chegou à sua paragem
   *[destination] chegou ao seu destino
}
on-side = { $side ->
    [left] { $action }, à esquerda
    [right] { $action }, à direita
   *[none] { $action }
}

## Distances

decimal-separator = ,
metres = { $number } metros
kilometres = { $count ->
    [one] { $number } quilómetro
   *[other] { $number } quilómetros
}
feet = { $number } pés
miles = { $count ->
    [one] { $number } milha
   *[other] { $number } milhas
}
