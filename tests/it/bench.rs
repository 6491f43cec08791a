//! What `dwemthy bench` times in a war.

use crate::support::Folder;

#[test]
fn only_ticks_in_which_somebody_fights_are_timed() {
    // The regiments march for over a hundred ticks before they meet.
    let far_apart = "array = ['ScubaArgentine']
        [war]
        size = [400, 10]
        heroes = [{ name = 'West', hero = 'Rabbit', count = 500, at = [0, 0, 60, 10] }]
        arrays = [{ name = 'East', array = ['ScubaArgentine'], count = 500, at = [340, 0, 60, 10] }]";
    let speeds = Folder::with("s.toml", far_apart)
        .run("bench s.toml --quick --json")
        .json();
    for war in [&speeds["wars"][0], &speeds["scaling"][0]] {
        let count = |key: &str| war[key].as_u64().unwrap();
        assert!(count("idle_ticks") > 100, "{war}");
        assert!(count("ticks") == 50 && count("turns") >= 50, "{war}");
    }
}
