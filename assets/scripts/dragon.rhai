// Reach the Dragon on any seed, by recursion. Beating it is another matter.
//   dwemthy play classic --script assets/scripts/dragon.rhai --json

// Makes one attempt a call, and returns how many it took. The turns are loops, since calls nest only 2,000 deep.
fn reach_dragon(attempt) {
    // Lettuce heals a little more than the monkey hurts, so a rabbit that survives the first turns can grow and grow.
    while !lost() && array.len == 6 && rabbit.life < 150000 {
        rabbit % array;
    }

    // Spend that life on everything short of the Dragon. The Cyclist, next to last, hits hardest and gets the bombs.
    while !lost() && array.len > 1 {
        if array.len == 2 && rabbit.bombs > 0 {
            rabbit * array;
        } else if array.life % 10 >= 5 {
            rabbit / array;
        } else {
            rabbit ^ array;
        }
    }

    if !lost() {
        return attempt;
    }
    restart();
    reach_dragon(attempt + 1)
}

let attempt = reach_dragon(1);
print(`Attempt ${attempt} reached the ${array.name} on turn ${turn()}, with life ${rabbit.life}.`);
