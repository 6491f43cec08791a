// Moves, stats and a loop.
//   dwemthy play scuba --script assets/scripts/basics.rhai --json

// `rabbit` and `array` are live handles. The array answers for the foe at its head.
print(`${rabbit.name} (life ${rabbit.life}) meets ${array.name} (life ${array.life}).`);

// Each operator plays one turn: ^ boomerang, / sword, % lettuce, * bomb.
rabbit * array;

while !won() && !lost() {
    if rabbit.bombs > 0 {
        rabbit * array;
    } else if rabbit.life < 40 {
        rabbit % array;
    } else if array.life % 10 >= 5 {
        // The sword grows with the last digit of the foe's life.
        rabbit / array;
    } else {
        rabbit ^ array;
    }
}

let outcome = if won() { "Won" } else { "Lost" };
print(`${outcome} on turn ${turn()}, with life ${rabbit.life}.`);
