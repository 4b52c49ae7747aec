//! Names with wildcards.

/// Whether all of `name` fits `glob`, in which `*` is any run of characters and `?` is any one. Case counts.
pub fn glob_matches(glob: &str, name: &str) -> bool {
    let (mut glob, mut name) = (glob.chars(), name.chars());
    // Only the last star need ever take more, so the time is at worst the product of the lengths.
    let mut star = None;
    loop {
        let before = name.clone();
        match (glob.next(), name.next()) {
            (Some('*'), _) => {
                name = before;
                star = Some((glob.clone(), name.clone()));
            }
            (None, None) => return true,
            (Some(wanted), Some(letter)) if wanted == '?' || wanted == letter => {}
            _ => {
                let Some((after_star, rest)) = &mut star else { return false };
                if rest.next().is_none() {
                    return false;
                }
                (glob, name) = (after_star.clone(), rest.clone());
            }
        }
    }
}
