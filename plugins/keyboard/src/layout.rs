//! Where the keys are.

use std::str::FromStr;

/// How far each row starts to the right of the top one, in key widths.
const STAGGER: [f64; 4] = [0.0, 0.5, 0.75, 1.25];

/// A keyboard's rows, from the top, as typed with no modifier.
#[derive(Clone, Copy)]
pub struct Layout([&'static str; 4]);

const QWERTY: Layout = Layout(["1234567890-=", "qwertyuiop[]", "asdfghjkl;'", "zxcvbnm,./"]);
const AZERTY: Layout = Layout([
    "&é\"'(-è_çà)=",
    "azertyuiop^$",
    "qsdfghjklmù*",
    "wxcvbn,;:!",
]);
const QWERTZ: Layout = Layout(["1234567890ß´", "qwertzuiopü+", "asdfghjklöä#", "yxcvbnm,.-"]);

/// A character, and where its key is if it has one.
pub struct Key {
    pub character: char,
    position: Option<(f64, f64)>,
}

impl Layout {
    /// The keys that type `text`. A capital has the key of its small letter.
    pub fn keys(&self, text: &str) -> Vec<Key> {
        let key = |character: char| Key {
            character,
            position: (character.to_lowercase().next()).and_then(|small| self.position(small)),
        };
        text.chars().map(key).collect()
    }

    fn position(&self, character: char) -> Option<(f64, f64)> {
        self.0.iter().enumerate().find_map(|(row, keys)| {
            let column = keys.chars().position(|key| key == character)?;
            Some((column as f64 + STAGGER[row], row as f64))
        })
    }
}

impl Key {
    /// From centre to centre, in key widths. `None` if either is not on the keyboard.
    pub fn distance_to(&self, other: &Self) -> Option<f64> {
        let ((x, y), (other_x, other_y)) = (self.position?, other.position?);
        Some((x - other_x).hypot(y - other_y))
    }
}

impl Default for Layout {
    fn default() -> Self {
        QWERTY
    }
}

impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "qwerty" => Ok(QWERTY),
            "azerty" => Ok(AZERTY),
            "qwertz" => Ok(QWERTZ),
            _ => Err("expected qwerty, azerty or qwertz"),
        }
    }
}
