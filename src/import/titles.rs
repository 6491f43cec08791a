//! The titles that other games give their columns.

use crate::scenario::bestiary::{comparable, narrowed};
use crate::scenario::limits::MAX_NAME;

/// The titles of one kind of column, best first, without case, spaces or punctuation.
#[derive(Clone, Copy)]
pub(super) struct Synonyms {
    /// These count as words of a longer title too.
    usual: &'static str,
    /// These count only as a whole title, and after all the usual ones.
    last_resorts: &'static str,
}

pub(super) const KEY: Synonyms = Synonyms {
    usual: "creature name nameenglish nameen englishname monstername enemyname creaturename unitname monster enemy pokemon pokémon",
    last_resorts: "identifier title unit mob npc species nom nombre nome nazwa имя название 名前 名称 이름",
};
pub(super) const LIFE: Synonyms = Synonyms {
    usual: "life hp hitpoints health maxhp hpmax mhp maxhealth healthmax healthpoints basehp basehealth avghp maxlife lifepoints hitpoint lp pv leben lebenspunkte vida",
    last_resorts: "hpt hpts hitpts wounds hits toughness vitality stamina basestamina vie pointsdevie salud tp kp здоровье жизнь хп 体力 生命 生命值 체력",
};
pub(super) const HIT_DICE: Synonyms = Synonyms {
    usual: "hitdice hitdie hd",
    last_resorts: "dadosdegolpe désdevie",
};
pub(super) const LEVEL: Synonyms = Synonyms {
    usual: "level lvl",
    last_resorts: "lv lev creaturelevel niveau nivel stufe уровень",
};
pub(super) const CHALLENGE_RATING: Synonyms = Synonyms {
    usual: "cr challengerating challenge",
    last_resorts: "",
};
pub(super) const STRENGTH: Synonyms = Synonyms {
    usual: "strength str",
    last_resorts: "force fuerza stärke сила",
};

pub(super) const ATTACK: Synonyms = Synonyms {
    usual: "attack atk att attackpower ataque attaque angriff",
    last_resorts: "power pow basepower offense offence might melee атака 攻撃 攻撃力 こうげき 攻击 攻击力 공격 공격력",
};
/// Columns that describe attacks in words, or list them.
pub(super) const ATTACK_LINES: Synonyms = Synonyms {
    usual: "attack melee actions action attacks fullattack strikes",
    last_resorts: "atk att weapon weapons blows blow offense offence items ranged",
};
pub(super) const MELEE_BONUS: Synonyms = Synonyms {
    usual: "",
    last_resorts: "attack melee atk fullattack",
};
pub(super) const RANGED_ATTACK_LINES: Synonyms = Synonyms {
    usual: "ranged",
    last_resorts: "",
};
pub(super) const TO_HIT: Synonyms = Synonyms {
    usual: "attackbonus tohit tohitbonus hitbonus atkbonus attackmod attackmodifier accuracy hitchance hitrate",
    last_resorts: "hit acc ab aim attackroll attackskill",
};
pub(super) const BASE_ATTACK: Synonyms = Synonyms {
    usual: "baseattack baseattackbonus baseatk bab",
    last_resorts: "",
};
pub(super) const THAC0: Synonyms = Synonyms {
    usual: "thac0 thaco",
    last_resorts: "",
};

pub(super) const DAMAGE: Synonyms = Synonyms {
    usual: "damage dmg dam damagedice attackdamage weapon maxdamage maxhit",
    last_resorts: "dice schaden dégâts degats daño dano урон ダメージ 伤害",
};
pub(super) const DAMAGE_BONUS: Synonyms = Synonyms {
    usual: "damagebonus dmgbonus damagemod damagemodifier",
    last_resorts: "",
};
pub(super) const MINIMUM_DAMAGE: Synonyms = Synonyms {
    usual: "mindamage damagemin minimumdamage mindmg dmgmin minattack attackmin minatk atkmin",
    last_resorts: "",
};
pub(super) const MAXIMUM_DAMAGE: Synonyms = Synonyms {
    usual: "maxdamage damagemax maximumdamage maxdmg dmgmax maxattack attackmax maxatk atkmax",
    last_resorts: "",
};

pub(super) const ARMOUR_CLASS: Synonyms = Synonyms {
    usual: "armorclass armourclass ac aac",
    last_resorts: "arm ca rk rüstungsklasse classedarmure",
};
pub(super) const EVASION: Synonyms = Synonyms {
    usual: "evasion evade dodge",
    last_resorts: "eva",
};
/// These mean evasion beside an armour class, and in Pokémon's tables something else.
pub(super) const EVASION_BESIDE_ARMOUR: Synonyms = Synonyms {
    usual: "",
    last_resorts: "ev dv",
};
pub(super) const DEFENCE: Synonyms = Synonyms {
    usual: "defense defence def armor armour protection défense defensa verteidigung",
    last_resorts: "prot soak dr damagereduction rüstung защита броня 防御 防御力 守備力 ぼうぎょ 방어 방어력",
};

/// With one of these words, a title is about a stat without being it.
const ASIDES: &str = "regen regeneration per growth gain rate speed range type count number num no \
    bonus mod modifier multiplier save saves saving cost sp special magic magical spell touch flat \
    resist resistance resistances immunities vulnerabilities reduction threshold taken from against vs \
    yield evs ivs effort";

/// Formats that keep their stats in a list: RPG Maker's and PokéAPI's.
const LISTED_STATS: [(&str, &str); 6] = [
    ("params.0", "hp"),
    (RPG_MAKER_ATTACK, "attack"),
    ("params.3", "defense"),
    ("stats.0.base_stat", "hp"),
    ("stats.1.base_stat", "attack"),
    ("stats.2.base_stat", "defense"),
];
pub(super) const RPG_MAKER_ATTACK: &str = "params.2";

/// How well a title fits a kind of column. The least is best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TitleFit {
    likeness: TitleLikeness,
    /// In the list of synonyms.
    position: usize,
    steps_in_path: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TitleLikeness {
    Whole,
    EndOfPath,
    Word,
    LastResort,
}

impl TitleFit {
    pub fn is_whole_title(self) -> bool {
        self.likeness == TitleLikeness::Whole
    }
}

/// A title, taken apart.
pub(super) struct TitleWords {
    words: Vec<String>,
    /// The `hp` of `base.HP`.
    end_of_path: String,
    steps_in_path: usize,
}

impl TitleWords {
    /// Gives `None` for a path into a list, such as `actions.0.name`, which is about something else than the creature.
    pub fn of(title: &str) -> Option<Self> {
        let listed = LISTED_STATS.iter().find(|(path, _)| *path == title);
        let title = listed.map_or(title, |(_, stat)| stat);
        let steps: Vec<&str> = title.split('.').collect();
        if steps[1..].iter().any(|step| is_list_index(step)) {
            return None;
        }
        Some(Self {
            words: words(title),
            end_of_path: words(steps[steps.len() - 1]).concat(),
            steps_in_path: steps.len(),
        })
    }

    pub fn fit(&self, synonyms: Synonyms) -> Option<TitleFit> {
        let fit_as = |likeness, list: &str, is_match: &dyn Fn(&str) -> bool| {
            let position = list.split_whitespace().position(is_match)?;
            Some(TitleFit {
                likeness,
                position,
                steps_in_path: self.steps_in_path,
            })
        };
        let whole = self.words.concat();
        let is_whole = |synonym: &str| synonym == whole;
        // `bonus` is no aside in `melee attack bonus`, where it is a part of the synonym.
        let has_no_aside = |synonym: &str| {
            let mut asides = ASIDES.split(' ').filter(|aside| !synonym.contains(aside));
            !asides.any(|aside| self.holds(aside))
        };
        let ends_path = |synonym: &str| synonym == self.end_of_path && has_no_aside(synonym);
        let is_word = |synonym: &str| self.holds(synonym) && has_no_aside(synonym);

        fit_as(TitleLikeness::Whole, synonyms.usual, &is_whole)
            .or_else(|| fit_as(TitleLikeness::EndOfPath, synonyms.usual, &ends_path))
            .or_else(|| fit_as(TitleLikeness::Word, synonyms.usual, &is_word))
            .or_else(|| fit_as(TitleLikeness::LastResort, synonyms.last_resorts, &ends_path))
    }

    /// Whether a word of the title, or two in a row, make this one.
    fn holds(&self, wanted: &str) -> bool {
        let is_pair = |pair: &[String]| wanted.strip_prefix(&pair[0]) == Some(&pair[1]);
        self.words.iter().any(|word| word == wanted) || self.words.windows(2).any(is_pair)
    }
}

pub(super) fn is_list_index(step: &str) -> bool {
    !step.is_empty() && step.bytes().all(|byte| byte.is_ascii_digit())
}

/// A title's words, which may be run together as in `maxHp` or `attack1`.
fn words(title: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in narrowed(title).chars().take(MAX_NAME) {
        let starts_word = character.is_uppercase() || ('1'..='9').contains(&character);
        if starts_word && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() {
            character
        } else {
            ' '
        });
    }
    comparable(&spaced).split(' ').map(String::from).collect()
}
