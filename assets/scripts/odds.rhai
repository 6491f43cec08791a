// Change a fight, ask for its exact odds, and take the change back.
//   dwemthy play scuba --script assets/scripts/odds.rhai --json

// `odds` gives bounds that bracket the true chance to win.
fn percent(chance) {
    `${(chance.lower * 1000.0).round() / 10.0}%`
}

// With a strategy, it is that strategy's chance; with none, that of best play.
let best = odds();
print(`Best play opens with ${best.best_move} and wins ${percent(best)}.`);
print(`Bombs first wins ${percent(odds("bomb"))}.`);

// Put a very small Dragon at the back of the queue.
summon("Dragon", #{ life: 30, strength: 10, charisma: 5, weapon: 10 });
print(`With a small Dragon to follow, bombs first wins ${percent(odds("bomb"))}.`);

// `undo` takes back edits as well as turns.
undo();
print(`Without it, that is ${percent(odds("bomb"))} again.`);
