//! Colour classification: from pixels to symbolic colours.

use std::sync::Arc;

use nuclear_ros::Message;

use crate::{Colour, Image, LookUpTable};

/// A frame and the colour of each of its pixels. Clones share both.
#[derive(Clone, Message)]
#[message(stamp = self.image.frame.taken)]
pub struct ClassifiedImage {
    image: Image,
    colours: Arc<[Colour]>,
}

/// Looks up every pixel of a frame.
pub fn classify(image: &Image, table: &LookUpTable) -> ClassifiedImage {
    let colours = image
        .pixels()
        .iter()
        .map(|&pixel| table.colour_of(pixel))
        .collect();
    ClassifiedImage {
        image: image.clone(),
        colours,
    }
}

impl ClassifiedImage {
    /// The frame that was classified.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The colours of row `y`, from left to right.
    pub fn row(&self, y: usize) -> &[Colour] {
        let width = self.image.width();
        &self.colours[y * width..][..width]
    }

    /// The colour in column `x` of row `y`.
    pub fn colour(&self, x: usize, y: usize) -> Colour {
        self.row(y)[x]
    }
}
