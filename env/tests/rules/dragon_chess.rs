#[test]
fn worked_cases() {
    assert_eq!(crate::cases::check_cases("dragon-chess"), 145);
}
