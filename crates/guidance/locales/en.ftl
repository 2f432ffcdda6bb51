### English. This file documents the messages and their variables.
### A message starts in lower case: the first letter of each sentence is capitalised later.

## Actions

depart = { $compass ->
   *[north] head north
    [northeast] head northeast
    [east] head east
    [southeast] head southeast
    [south] head south
    [southwest] head southwest
    [west] head west
    [northwest] head northwest
}
turn = { $direction ->
   *[straight] go straight
    [slight-right] bear right
    [right] turn right
    [sharp-right] turn sharp right
    [uturn] turn round
    [sharp-left] turn sharp left
    [left] turn left
    [slight-left] bear left
}
# $action is the result of `turn`.
end-of-road = at the end of the road, { $action }
new-name = continue
change-mode = { $travel ->
    [cycling] continue cycling
    [walking] continue walking
   *[other] continue
}
fork = { $side ->
    [left] keep left at the fork
    [right] keep right at the fork
   *[none] go straight at the fork
}
merge = { $side ->
    [left] merge left
    [right] merge right
   *[none] merge ahead
}
on-ramp = { $side ->
    [left] take the slip road on the left
    [right] take the slip road on the right
   *[none] take the slip road
}
off-ramp = { $side ->
    [left] take the exit on the left
    [right] take the exit on the right
   *[none] take the exit
}
# $number is the text on the exit's sign.
off-ramp-numbered = { $side ->
    [left] take exit { $number } on the left
    [right] take exit { $number } on the right
   *[none] take exit { $number }
}
board = { $travel ->
    [train] take the train
   *[ferry] take the ferry
}
# $action is what to do on land.
alight = { $travel ->
    [train] leave the train and { $action }
   *[ferry] leave the ferry and { $action }
}
arrive = { $side ->
    [left] arrive on the left
    [right] arrive on the right
   *[none] arrive
}

## Roundabouts

# $exit is a number from 1. $ordinal is the same, with the plural categories of ordinals.
ordinal = { $ordinal ->
    [one] { $exit }st
    [two] { $exit }nd
    [few] { $exit }rd
   *[other] { $exit }th
}
# $ordinal is now the result of `ordinal`.
roundabout = at the roundabout, take the { $ordinal } exit
roundabout-named = at the { $name } roundabout, take the { $ordinal } exit
# The name already has a word for a roundabout.
roundabout-titled = at { $name }, take the { $ordinal } exit
enter-roundabout = enter the roundabout
leave-roundabout = leave the roundabout

## Clauses that extend an action

onto = { $action } onto { $road }
on = { $action } on { $road }
# After `new-name`.
along = { $action } onto { $road }
stay-on = { $action } to stay on { $road }
named = { $action } { $road }
towards = { $action } towards { $destinations }
pushing = { $action }, pushing the bike
riding = { $action }, riding again

## Voice

in-distance = in { $distance }, { $action }
continue-for = continue for { $distance }
then = { $action }, then { $next }
approach = { $goal ->
    [stop] you will reach your stop
   *[destination] you will reach your destination
}
arrived = { $goal ->
    [stop] you have reached your stop
   *[destination] you have reached your destination
}
on-side = { $side ->
    [left] { $action }, on the left
    [right] { $action }, on the right
   *[none] { $action }
}

## Distances

decimal-separator = .
# $count selects the plural form, and $number is its text. The result is the $distance of a message above.
metres = { $number } metres
kilometres = { $count ->
    [one] { $number } kilometre
   *[other] { $number } kilometres
}
feet = { $number } feet
miles = { $count ->
    [one] { $number } mile
   *[other] { $number } miles
}
