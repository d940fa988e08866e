//! When the sun passes an altitude, by Paul Schlyter's approximation of its orbit. Angles are in degrees.

use crate::Civil;

/// Noon in Greenwich on 1 January 2000.
const J2000: i64 = 946_728_000;

/// The sun's path on one day at one place. Times are in hours after midnight UTC.
pub struct Day {
    midnight: i64,
    latitude: f64,
    declination: f64,
    /// The apparent radius of the sun.
    pub radius: f64,
    pub transit: f64,
}

pub enum Crossing {
    AlwaysAbove,
    AlwaysBelow,
    At { rise: f64, set: f64 },
}

fn sin_cos(angle: f64) -> (f64, f64) {
    angle.to_radians().sin_cos()
}

fn within_turn(angle: f64) -> f64 {
    angle - 360.0 * (angle / 360.0).floor()
}

impl Day {
    pub fn new(date: &Civil, latitude: f64, longitude: f64) -> Self {
        let midnight = date.date().seconds();
        let days = midnight.wrapping_sub(J2000) as f64 / 86_400.0 + 2.0 - longitude / 360.0;
        let mean_anomaly = within_turn(356.0470 + 0.985_600_258_5 * days);
        let perihelion = 282.9404 + 4.70935e-5 * days;
        let eccentricity = 0.016_709 - 1.151e-9 * days;
        let (sin, cos) = sin_cos(mean_anomaly);
        let (sin, cos) = sin_cos(mean_anomaly + eccentricity.to_degrees() * sin * (1.0 + eccentricity * cos));
        let (x, y) = (cos - eccentricity, (1.0 - eccentricity * eccentricity).sqrt() * sin);
        let distance = x.hypot(y);
        // From the plane of the orbit to that of the equator.
        let (y, x) = sin_cos(y.atan2(x).to_degrees() + perihelion);
        let (sin, cos) = sin_cos(23.4393 - 3.563e-7 * days);
        let (right_ascension, declination) = ((y * cos).atan2(x).to_degrees(), (y * sin).asin().to_degrees());
        let sidereal_time = mean_anomaly + perihelion + longitude;
        let transit = 12.0 - (within_turn(sidereal_time - right_ascension + 180.0) - 180.0) / 15.0;
        Self { midnight, latitude, declination, radius: 0.2666 / distance, transit }
    }

    pub fn crossing(&self, altitude: f64) -> Crossing {
        let (place, sun) = (sin_cos(self.latitude), sin_cos(self.declination));
        match (sin_cos(altitude).0 - place.0 * sun.0) / (place.1 * sun.1) {
            1.0.. => Crossing::AlwaysBelow,
            ..=-1.0 => Crossing::AlwaysAbove,
            cosine => {
                let half_day = cosine.acos().to_degrees() / 15.0;
                Crossing::At { rise: self.transit - half_day, set: self.transit + half_day }
            }
        }
    }

    pub fn timestamp(&self, hours: f64) -> i64 {
        (hours * 3600.0 + self.midnight as f64) as i64
    }
}
