### Dutch. Written by a language model, and not checked by a native speaker.
### en.ftl documents the messages.

## Actions

depart = { $compass ->
   *[north] vertrek naar het noorden
    [northeast] vertrek naar het noordoosten
    [east] vertrek naar het oosten
    [southeast] vertrek naar het zuidoosten
    [south] vertrek naar het zuiden
    [southwest] vertrek naar het zuidwesten
    [west] vertrek naar het westen
    [northwest] vertrek naar het noordwesten
}
turn = { $direction ->
   *[straight] ga rechtdoor
    [slight-right] buig af naar rechts
    [right] sla rechtsaf
    [sharp-right] sla scherp rechtsaf
    [uturn] keer om
    [sharp-left] sla scherp linksaf
    [left] sla linksaf
    [slight-left] buig af naar links
}
end-of-road = { $action } aan het einde van de weg
new-name = ga verder
change-mode = { $travel ->
    [cycling] fiets verder
    [walking] loop verder
   *[other] ga verder
}
fork = { $side ->
    [left] houd links aan bij de splitsing
    [right] houd rechts aan bij de splitsing
   *[none] ga rechtdoor bij de splitsing
}
merge = { $side ->
    [left] voeg links in
    [right] voeg rechts in
   *[none] voeg in
}
on-ramp = { $side ->
    [left] neem de oprit links
    [right] neem de oprit rechts
   *[none] neem de oprit
}
off-ramp = { $side ->
    [left] neem de afrit links
    [right] neem de afrit rechts
   *[none] neem de afrit
}
off-ramp-numbered = { $side ->
    [left] neem afrit { $number } links
    [right] neem afrit { $number } rechts
   *[none] neem afrit { $number }
}
board = { $travel ->
    [train] neem de trein
   *[ferry] neem de veerboot
}
alight = { $travel ->
    [train] verlaat de trein en { $action }
   *[ferry] verlaat de veerboot en { $action }
}
arrive = { $side ->
    [left] aankomst aan de linkerkant
    [right] aankomst aan de rechterkant
   *[none] aankomst
}

## Roundabouts

ordinal = { $exit ->
    [1] eerste
    [2] tweede
    [3] derde
    [4] vierde
    [5] vijfde
    [6] zesde
   *[other] { $exit }e
}
roundabout = neem op de rotonde de { $ordinal } afslag
roundabout-named = neem op de rotonde { $name } de { $ordinal } afslag
roundabout-titled = neem bij { $name } de { $ordinal } afslag
enter-roundabout = rijd de rotonde op
leave-roundabout = verlaat de rotonde

## Clauses that extend an action

onto = { $action } naar { $road }
on = { $action } over { $road }
along = { $action } op { $road }
stay-on = { $action } om op { $road } te blijven
named = { $action } { $road }
towards = { $action } richting { $destinations }
pushing = { $action }, met de fiets aan de hand
riding = { $action }, weer op de fiets

## Voice

in-distance = over { $distance }: { $action }
continue-for = blijf deze weg { $distance } volgen
then = { $action } en { $next }
approach = { $goal ->
    [stop] u bereikt uw tussenstop
   *[destination] u bereikt uw bestemming
}
arrived = { $goal ->
    [stop] tussenstop bereikt
   *[destination] bestemming bereikt
}
on-side = { $side ->
    [left] { $action }, aan de linkerkant
    [right] { $action }, aan de rechterkant
   *[none] { $action }
}

## Distances

decimal-separator = ,
metres = { $number } meter
kilometres = { $number } kilometer
feet = { $number } voet
miles = { $number } mijl
