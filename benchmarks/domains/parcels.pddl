; Vans drive along roads, and carry any number of parcels.
(define (domain parcels)
  (:requirements :strips :typing)
  (:types van parcel town)
  (:predicates
    (road ?from ?to - town) (parked ?v - van ?t - town)
    (lies ?p - parcel ?t - town) (carries ?v - van ?p - parcel))
  (:action drive
    :parameters (?v - van ?from ?to - town)
    :precondition (and (parked ?v ?from) (road ?from ?to))
    :effect (and (parked ?v ?to) (not (parked ?v ?from))))
  (:action load
    :parameters (?v - van ?p - parcel ?t - town)
    :precondition (and (parked ?v ?t) (lies ?p ?t))
    :effect (and (carries ?v ?p) (not (lies ?p ?t))))
  (:action unload
    :parameters (?v - van ?p - parcel ?t - town)
    :precondition (and (parked ?v ?t) (carries ?v ?p))
    :effect (and (lies ?p ?t) (not (carries ?v ?p)))))
