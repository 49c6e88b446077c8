//! Which letters a finger slips between. Other layouts' slips are learned as rewrites.

const QWERTY: [&[u8]; 3] = [b"qwertyuiop", b"asdfghjkl", b"zxcvbnm"];

/// For each letter from `a`, a bit for each letter whose key touches its own.
const NEIGHBOURS: [u32; 26] = {
    let mut neighbours = [0; 26];
    let mut row = 0;
    while row < QWERTY.len() {
        let mut at = 0;
        while at < QWERTY[row].len() {
            // To its right, and the two below it: each row is set a little to the right.
            touch(&mut neighbours, QWERTY[row][at], row, at + 1);
            touch(&mut neighbours, QWERTY[row][at], row + 1, at);
            touch(
                &mut neighbours,
                QWERTY[row][at],
                row + 1,
                at.wrapping_sub(1),
            );
            at += 1;
        }
        row += 1;
    }
    neighbours
};

const fn touch(neighbours: &mut [u32; 26], key: u8, row: usize, at: usize) {
    if row < QWERTY.len() && at < QWERTY[row].len() {
        let (a, b) = (key - b'a', QWERTY[row][at] - b'a');
        neighbours[a as usize] |= 1 << b;
        neighbours[b as usize] |= 1 << a;
    }
}

pub fn are_neighbours(a: char, b: char) -> bool {
    let [a, b] = [a, b].map(|c| u32::from(c).wrapping_sub('a'.into()));
    b < 26
        && NEIGHBOURS
            .get(a as usize)
            .is_some_and(|keys| keys >> b & 1 == 1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_key_touches_those_around_it() {
        let around = |key| {
            ('a'..='z')
                .filter(|&other| super::are_neighbours(key, other))
                .collect::<String>()
        };
        assert_eq!(
            (around('g'), around('q'), around('é')),
            ("bfhtvy".into(), "aw".into(), String::new())
        );
    }
}
