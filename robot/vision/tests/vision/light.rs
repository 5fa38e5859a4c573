//! Keeping the ball while the light changes.

use std::time::Duration;

use darwin_vision::{self as vision, BallSettings, Image, LookUpTable, Palette};
use nuclear_ros::Time;

use crate::stage::Stage;

/// The colours of a venue whose ball is orange and whose goals are yellow.
fn venue() -> Palette {
    Palette {
        ball_hue: [4.0, 18.0, 25.0, 39.0],
        ..Palette::default()
    }
}

/// The share of the balls that are seen in the usual light which are still seen in one that is
/// `level` times as bright, and whose red, green and blue are then multiplied by `tint`.
fn share_kept(level: f32, tint: [f32; 3], adapts: bool) -> f32 {
    let (mut stage, settings) = (Stage::new(5), BallSettings::default());
    stage.camera.light.drift = 0.0;
    let (field, fixed) = (stage.field, LookUpTable::new(&venue()));
    let look =
        |image: &Image, table: &LookUpTable| vision::find_field(&vision::classify(image, table));
    let has_ball = |view: &_| !vision::find_balls(view, &settings, &field).balls.is_empty();

    let (mut table, mut seen, mut kept) = (fixed.clone(), 0, 0);
    for second in 0..30 {
        stage.camera.light.level = 1.0;
        let before = look(&stage.shoot().image, &fixed);
        stage.camera.light.level = level;
        let mut image = tinted(&stage.shoot_again().image, tint);
        image.frame.taken = Time::ZERO + Duration::from_secs(second + 1);
        if adapts {
            if second == 0 {
                table = vision::adapt_to_light(&before).unwrap();
            }
            table = vision::adapt_to_light(&look(&image, &table)).unwrap_or(table);
        }
        if has_ball(&before) {
            seen += 1;
            kept += u8::from(has_ball(&look(&image, &table)));
        }
    }
    println!("light x {level}, tint {tint:?}, adapting {adapts}: {kept} of {seen}");
    assert!(seen >= 15);
    f32::from(kept) / seen as f32
}

fn tinted(image: &Image, tint: [f32; 3]) -> Image {
    if tint == [1.0; 3] {
        return image.clone();
    }
    let tint = |pixel: &[u8; 3]| [0, 1, 2].map(|i| (f32::from(pixel[i]) * tint[i]) as u8);
    let mut tinted = Image::from_rgb(640, 480, image.pixels().iter().flat_map(tint).collect());
    tinted.frame = image.frame.clone();
    tinted
}

#[test]
fn the_ball_is_kept_while_the_light_halves_or_doubles() {
    for level in [0.5, 2.0] {
        for adapts in [true, false] {
            assert!(share_kept(level, [1.0; 3], adapts) >= 0.9);
        }
    }
}

/// The renderer's gamma makes twice the light only 1.4 times the pixel values. Twice the values
/// clip the ball's red, which turns it yellow, and more so under greener lamps.
#[test]
fn without_adapting_the_ball_is_lost_when_the_pixel_values_double() {
    let gains = [1.7, 2.0, 1.7];
    let [adapted, fixed] = [true, false].map(|adapts| share_kept(1.0, gains, adapts));
    assert!(adapted >= 0.85 && fixed < adapted - 0.1);
}

#[test]
fn a_steady_light_makes_no_new_tables() {
    let mut stage = Stage::new(6);
    let mut table = LookUpTable::new(&Palette::default());
    let mut made = 0;
    for second in 0..30 {
        let image = (stage.shoot().image).stamped("", Time::ZERO + Duration::from_secs(second));
        let adapted =
            vision::adapt_to_light(&vision::find_field(&vision::classify(&image, &table)));
        made += u8::from(adapted.is_some());
        table = adapted.unwrap_or(table);
    }
    assert_eq!(made, 1, "only the first frame should set the usual light");
}
