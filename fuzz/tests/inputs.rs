//! The inputs that fuzzing starts from.

use std::fs;

#[test]
fn each_kept_input_is_accepted_or_refused_as_its_name_says() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/inputs")).unwrap();
    for path in folder.map(|entry| entry.unwrap().path()) {
        let is_refused = path.file_name().unwrap().to_str().unwrap().starts_with("refused-");
        assert_eq!(
            evenboard_fuzz::check(&fs::read(&path).unwrap()).is_none(),
            is_refused,
            "{}",
            path.display()
        );
    }
}
