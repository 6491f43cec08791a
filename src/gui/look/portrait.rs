//! A monster drawn from a name. The same name always gives the same one.

const BODIES: [&str; 5] = [
    "M128 62C192 62 218 124 218 168C218 212 180 226 128 226C76 226 38 212 38 168C38 124 64 62 128 62Z",
    "M128 52C176 52 190 92 192 130C222 160 218 226 128 226C38 226 34 160 64 130C66 92 80 52 128 52Z",
    "M78 64H178Q208 64 208 96V196Q208 226 178 226H78Q48 226 48 196V96Q48 64 78 64Z",
    "M128 56C186 56 210 100 210 150V228L182 210L156 230L128 210L100 230L74 210L46 228V150C46 100 70 56 128 56Z",
    "M128 58C200 58 226 100 212 148C202 190 180 226 128 226C76 226 54 190 44 148C30 100 56 58 128 58Z",
];

const CROWNS: [&str; 6] = [
    r##"<path fill="#f3e9d2" d="M84 84Q48 62 58 16Q80 52 112 66ZM172 84Q208 62 198 16Q176 52 144 66Z"/>"##,
    r##"<path fill="none" d="M106 70Q100 40 80 28M150 70Q156 40 176 28"/><circle fill="#f2c14e" cx="78" cy="26" r="12"/><circle fill="#f2c14e" cx="178" cy="26" r="12"/>"##,
    r##"<circle fill="SHADE" cx="68" cy="68" r="30"/><circle fill="SHADE" cx="188" cy="68" r="30"/>"##,
    r##"<path fill="#f2c14e" d="M92 74L84 22L108 42L128 12L148 42L172 22L164 74Z"/>"##,
    r##"<path fill="SHADE" d="M74 90L70 36L100 58L114 14L140 52L170 24L170 62L202 56L184 100Z"/>"##,
    r##"<path fill="#8bd450" d="M128 66Q84 56 84 16Q124 20 128 66Q136 26 178 24Q170 60 128 66Z"/>"##,
];

const MOUTHS: [&str; 5] = [
    r##"<path fill="#5a1f3a" d="M78 164Q116 212 158 164Z"/><path fill="#fff" stroke-width="3" d="M90 165L98 182L106 165ZM130 165L138 182L146 165Z"/>"##,
    r##"<rect fill="#fff" x="76" y="164" width="84" height="26" rx="12"/><path stroke-width="3" d="M97 164V190M118 164V190M139 164V190"/>"##,
    r##"<path fill="#fff" stroke-width="4" d="M88 182L94 156L106 178ZM148 182L142 156L130 178Z"/><path fill="none" d="M80 184Q118 172 156 184"/>"##,
    r##"<path fill="#ff8fa3" stroke-width="4" d="M106 178V194Q118 210 130 194V178Z"/><path fill="none" d="M84 168Q118 190 152 168"/>"##,
    r##"<path fill="#f2a03d" d="M136 152Q84 142 46 172Q90 196 136 184Z"/><path fill="none" stroke-width="4" d="M52 172H120"/>"##,
];

const LIMBS: [&str; 3] = [
    r##"<path fill="SHADE" d="M60 150Q14 150 12 104Q34 122 64 122ZM196 150Q242 150 244 104Q222 122 192 122Z"/>"##,
    r##"<path fill="SHADE" d="M70 130L8 84L16 128L4 150L26 160L24 186L70 172ZM186 130L248 84L240 128L252 150L230 160L232 186L186 172Z"/>"##,
    r##"<path fill="SHADE" d="M190 212Q254 208 242 132Q228 180 190 176Z"/><ellipse fill="SHADE" cx="40" cy="170" rx="22" ry="15"/>"##,
];

/// Each eye's x and radius.
const EYES: [&[(i32, i32)]; 4] = [
    &[(118, 28)],
    &[(94, 20), (142, 20)],
    &[(92, 23), (142, 15)],
    &[(82, 14), (118, 18), (154, 14)],
];
const FACE_MIDDLE: i32 = 118;
const EYE_LEVEL: i32 = 120;

const FEET: &str = r#"<ellipse fill="SHADE" cx="88" cy="229" rx="28" ry="14"/><ellipse fill="SHADE" cx="162" cy="229" rx="28" ry="14"/>"#;
const BELLY: &str = r#"<ellipse fill="PALE" stroke="none" cx="120" cy="180" rx="56" ry="30"/><ellipse fill="PALE" stroke="none" cx="164" cy="92" rx="12" ry="8"/>"#;

pub fn svg(name: &str) -> String {
    // The order of the picks decides which monster a name gets.
    let mut hash = xxhash_rust::xxh3::xxh3_64(name.as_bytes());
    let mut pick = |choices: usize| {
        let choice = (hash % choices as u64) as usize;
        hash /= choices as u64;
        choice
    };
    let hue = pick(24) * 15;
    let limbs = LIMBS[pick(LIMBS.len())];
    let crown = CROWNS[pick(CROWNS.len())];
    let outline = BODIES[pick(BODIES.len())];
    let eyes = EYES[pick(EYES.len())];
    let is_frowning = pick(2) == 0;
    let mouth = MOUTHS[pick(MOUTHS.len())];

    // From back to front.
    let body = format!(r#"<path fill="hsl({hue},62%,60%)" d="{outline}"/>"#);
    let mut parts = [limbs, crown, FEET, &body, BELLY].concat();
    for &(x, radius) in eyes {
        parts += &eye(x, radius);
        if is_frowning {
            parts += &brow(x, radius);
        }
    }
    parts += mouth;

    let parts = parts
        .replace("SHADE", &format!("hsl({hue},52%,42%)"))
        .replace("PALE", &format!("hsl({hue},70%,76%)"));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 256 256"><g stroke="#1a1226" stroke-width="6" stroke-linejoin="round" stroke-linecap="round">{parts}</g></svg>"##
    )
}

fn eye(x: i32, radius: i32) -> String {
    let pupil_x = x - radius / 3;
    let pupil_radius = radius * 2 / 5;
    let white = format!(
        r##"<circle fill="#fff" stroke-width="5" cx="{x}" cy="{EYE_LEVEL}" r="{radius}"/>"##
    );
    let pupil = format!(
        r##"<circle fill="#1a1226" stroke="none" cx="{pupil_x}" cy="122" r="{pupil_radius}"/>"##
    );
    white + pupil.as_str()
}

/// It slopes down towards the middle of the face.
fn brow(x: i32, radius: i32) -> String {
    let slope = (FACE_MIDDLE - x).signum() * 7;
    let left = format!("{} {}", x - radius, EYE_LEVEL - radius - slope);
    let right = format!("{} {}", x + radius, EYE_LEVEL - radius + slope);
    format!(r#"<path stroke-width="8" d="M{left}L{right}"/>"#)
}
