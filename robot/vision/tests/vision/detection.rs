//! The vision functions, on painted scenes whose truth is known.

use std::sync::LazyLock;

use darwin_field::Dimensions;
use darwin_vision::Scene;
use darwin_vision::{
    self as vision, Ball, BallSettings, Circle, FieldView, Image, LookUpTable, Palette, Rgb,
};

const HORIZON: usize = 80;
const BALL: Circle = Circle::new(200.0, 170.0, 20.0);
static TABLE: LazyLock<LookUpTable> = LazyLock::new(|| LookUpTable::new(&Palette::default()));

fn field() -> Scene {
    Scene::field(320, 240, HORIZON)
}

fn view(image: &Image) -> FieldView {
    vision::find_field(&vision::classify(image, &TABLE))
}

fn balls_in(image: &Image) -> Vec<Ball> {
    vision::find_balls(
        &view(image),
        &BallSettings::default(),
        &Dimensions::default(),
    )
    .balls
}

fn balls(scene: Scene) -> Vec<Ball> {
    balls_in(&scene.noise(4, 1).into_image())
}

#[track_caller]
fn assert_only(found: &[Ball], truth: Circle, pixels: f32) {
    let [Ball { outline, .. }] = found else {
        panic!("expected {truth:?}, found {found:?}")
    };
    let error = outline
        .centre
        .distance(truth.centre)
        .max((outline.radius - truth.radius).abs());
    assert!(error <= pixels, "expected {truth:?}, found {outline:?}");
}

fn repaint(image: &Image, colour_at: impl Fn(usize, usize) -> Rgb) -> Image {
    let width = image.width();
    let rgb = (0..width * image.height()).flat_map(|i| colour_at(i % width, i / width));
    Image::from_rgb(width, image.height(), rgb.collect())
}

#[test]
fn the_table_tells_carpet_and_ball_from_other_colours() {
    assert!(TABLE.colour_of(Scene::GREEN).is_carpet());
    for ball in [Scene::ORANGE, Scene::YELLOW] {
        assert!(TABLE.colour_of(ball).ball_strength() > 100);
        assert!(!TABLE.colour_of(ball).is_carpet());
    }
    for other in [
        [0; 3],
        [128; 3],
        [255; 3],
        [0, 0, 255],
        [255, 0, 255],
        [0, 200, 255],
        [255, 0, 0],
    ] {
        let colour = TABLE.colour_of(other);
        assert_eq!(
            (colour.is_carpet(), colour.ball_strength()),
            (false, 0),
            "{other:?}"
        );
    }
}

#[test]
fn a_palette_can_describe_a_ball_of_any_hue() {
    let palette = |ball_hue| {
        LookUpTable::new(&Palette {
            ball_hue,
            ..Palette::default()
        })
    };
    assert!(
        palette([200.0, 220.0, 250.0, 270.0])
            .colour_of([20, 40, 220])
            .ball_strength()
            > 150
    );
    let red = palette([-40.0, -15.0, 15.0, 40.0]);
    assert!(red.colour_of([220, 20, 40]).ball_strength() > 150);
    assert!(red.colour_of([220, 40, 20]).ball_strength() > 150);
}

#[test]
fn the_boundary_passes_behind_robots_and_below_green_posters() {
    let scene =
        field()
            .block(100..170, 40..200, Scene::BLACK)
            .block(220..300, 10..40, Scene::GREEN);
    let boundary = view(&scene.into_image()).boundary.unwrap();
    for x in [0.0, 135.0, 260.0, 320.0] {
        assert!(
            (boundary.row_at(x) - HORIZON as f32).abs() <= 1.0,
            "column {x}: {boundary:?}"
        );
    }
}

#[test]
fn the_boundary_follows_a_tilted_field() {
    let level = field().into_image();
    let tilted = repaint(&level, |x, y| level.pixel(x, y.saturating_sub(x / 4)));
    let boundary = view(&tilted).boundary.unwrap();
    for x in [20.0, 160.0, 300.0] {
        assert!(
            (boundary.row_at(x) - (HORIZON as f32 + x / 4.0)).abs() <= 2.0,
            "column {x}"
        );
    }
}

#[test]
fn without_carpet_there_is_no_boundary_and_no_ball() {
    let wall = Scene::field(320, 240, 240)
        .ball(BALL, Scene::ORANGE)
        .into_image();
    assert_eq!(view(&wall).boundary, None);
    assert_eq!(balls_in(&wall), []);
}

#[test]
fn orange_and_yellow_balls_are_found_near_and_far() {
    for colour in [Scene::ORANGE, Scene::YELLOW] {
        for (y, radius) in [(90.0, 4.0), (100.0, 7.0), (135.0, 15.0), (170.0, 60.0)] {
            let ball = Circle::new(111.0, y, radius);
            assert_only(&balls(field().ball(ball, colour)), ball, 1.0);
        }
    }
}

#[test]
fn a_ball_is_found_when_the_camera_sees_only_carpet() {
    assert_only(
        &balls(Scene::field(320, 240, 0).ball(BALL, Scene::ORANGE)),
        BALL,
        1.0,
    );
}

#[test]
fn a_ball_with_no_shading_is_found() {
    let empty = field().into_image();
    let inside = |x, y| {
        BALL.centre
            .distance([x as f32 + 0.5, y as f32 + 0.5].into())
            < BALL.radius
    };
    let flat = repaint(&empty, |x, y| {
        if inside(x, y) {
            Scene::ORANGE
        } else {
            empty.pixel(x, y)
        }
    });
    assert_only(&balls_in(&flat), BALL, 1.0);
}

#[test]
fn a_ball_cut_by_the_frame_is_seen_inside_it_and_outlined_whole() {
    for ball in [
        Circle::new(160.0, 255.0, 40.0),
        Circle::new(-5.0, 190.0, 30.0),
    ] {
        let found = balls(field().ball(ball, Scene::ORANGE));
        assert_only(&found, ball, 2.0);
        assert!(found[0].seen.centre.x > 0.0 && found[0].seen.centre.y < 240.0);
    }
}

#[test]
fn a_half_hidden_ball_is_outlined_whole() {
    let scene = field()
        .ball(BALL, Scene::YELLOW)
        .block(200..260, 100..200, Scene::BLACK);
    assert_only(&balls(scene), BALL, 1.5);
}

#[test]
fn a_patterned_ball_is_one_ball() {
    let scene = field()
        .ball(BALL, Scene::YELLOW)
        .block(188..196, 160..168, Scene::BLACK)
        .block(205..213, 172..180, Scene::BLACK)
        .block(199..201, 151..189, Scene::BLACK);
    assert_only(&balls(scene), BALL, 1.5);
}

#[test]
fn a_ball_blurred_by_motion_is_found() {
    let sharp = field().ball(BALL, Scene::ORANGE).into_image();
    let blurred = repaint(&sharp, |x, y| {
        let trail = |channel: usize| {
            (x.saturating_sub(7)..(x + 8).min(320))
                .map(|x| u32::from(sharp.pixel(x, y)[channel]))
                .sum::<u32>()
        };
        [0, 1, 2].map(|channel| (trail(channel) / 15) as u8)
    });
    // The trail adds 7 pixels on either side and none above or below.
    let smeared = Circle {
        radius: BALL.radius + 3.5,
        ..BALL
    };
    assert_only(&balls_in(&blurred), smeared, 3.5);
}

#[test]
fn exposure_and_white_balance_do_not_move_the_ball() {
    let image = field().ball(BALL, Scene::ORANGE).noise(4, 1).into_image();
    for gains in [[0.35; 3], [1.6; 3], [1.15, 1.0, 0.85], [0.85, 1.0, 1.15]] {
        let lit = repaint(&image, |x, y| {
            [0, 1, 2].map(|i| (f32::from(image.pixel(x, y)[i]) * gains[i]) as u8)
        });
        assert_only(&balls_in(&lit), BALL, 1.0);
    }
}

#[test]
fn a_ball_may_rise_above_the_boundary_but_not_far() {
    for y in [80.0, 60.0] {
        let ball = Circle::new(100.0, y, 10.0);
        assert_only(&balls(field().ball(ball, Scene::YELLOW)), ball, 1.0);
    }
    assert_eq!(
        balls(field().ball(Circle::new(100.0, 15.0, 10.0), Scene::YELLOW)),
        []
    );
}

#[test]
fn other_things_of_the_balls_colour_are_not_balls() {
    let things = [
        ("nothing", 0..0, 0..0),
        ("a goal post", 100..112, 30..130),
        ("a banner", 60..140, 40..70),
        ("a square sign", 100..124, 45..69),
        ("a box on the field", 100..140, 140..180),
        ("a strip of tape", 40..200, 180..186),
        ("a speck at the feet", 100..106, 225..231),
    ];
    for (thing, columns, rows) in things {
        assert_eq!(
            balls(field().block(columns, rows, Scene::YELLOW)),
            [],
            "{thing}"
        );
    }
}

#[test]
fn several_clear_balls_are_reported_best_first_up_to_the_limit() {
    let scene = (0..10).fold(field(), |scene, i| {
        scene.ball(
            Circle::new(20.0 + 31.0 * i as f32, 110.0, 9.0),
            Scene::ORANGE,
        )
    });
    let found = balls(scene);
    assert_eq!(found.len(), BallSettings::default().most_balls);
    assert!(found.is_sorted_by(|a, b| a.confidence >= b.confidence));
}

#[test]
fn results_are_sound_for_any_size_and_clutter() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut found = 0;
    for seed in 0..300 {
        let (width, height) = (random.usize(1..70), random.usize(1..70));
        let mut scene = Scene::field(width, height, random.usize(..height));
        for _ in 0..random.u8(..5) {
            let ball = Circle::new(
                random.f32() * 70.0,
                random.f32() * 70.0,
                random.f32() * 20.0,
            );
            scene = scene.ball(ball, [255, random.u8(..), random.u8(..100)]);
        }
        let image = scene.noise(random.i8(0..60), seed).into_image();
        for Ball {
            seen,
            outline,
            confidence,
            ..
        } in balls_in(&image)
        {
            assert!(
                (0.0..=1.0).contains(&confidence)
                    && outline.radius > 0.0
                    && outline.centre.is_finite()
            );
            assert!(seen.centre.min_element() > 0.0 && seen.centre.cmplt(image.size()).all());
            found += 1;
        }
    }
    assert!(found > 10, "only {found} balls were checked");
}
